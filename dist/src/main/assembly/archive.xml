<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <!-- The tuned installation. Its parsed classes count only while the jars keep their times. -->
  <fileSets>
    <fileSet>
      <directory>${dist.parent}/dist</directory>
      <outputDirectory></outputDirectory>
      <includes>
        <include>waybill</include>
        <include>bin/*</include>
      </includes>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${dist.parent}/dist</directory>
      <outputDirectory></outputDirectory>
      <excludes>
        <exclude>waybill</exclude>
        <exclude>bin/*</exclude>
      </excludes>
      <fileMode>0644</fileMode>
    </fileSet>
  </fileSets>
</assembly>
