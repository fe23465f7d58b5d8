<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>distribution</id>
  <fileSets>
    <fileSet>
      <directory>src/main/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/main/dist/lib</directory>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/main/dist</directory>
      <outputDirectory></outputDirectory>
      <includes>
        <include>THIRD-PARTY</include>
        <include>licences/*</include>
      </includes>
      <fileMode>0644</fileMode>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>../LICENSE</source>
      <fileMode>0644</fileMode>
    </file>
    <!-- In a folder of its own, so that it is not on the class path. -->
    <file>
      <source>../connectors/motherduck/target/motherduck/duckdb_jdbc.jar</source>
      <outputDirectory>lib/motherduck</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>../docs/pipeline.schema.json</source>
      <fileMode>0644</fileMode>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
