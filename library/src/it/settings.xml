<?xml version="1.0" encoding="UTF-8"?>
<!-- The example's build takes Maven's plugins from the outer build's repository, which it only reads. -->
<settings>
  <profiles>
    <profile>
      <id>outer</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <pluginRepositories>
        <pluginRepository>
          <id>outer</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</settings>
