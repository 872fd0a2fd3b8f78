<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sololog</groupId>
    <artifactId>sololog-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>system-tests</artifactId>
  <description>Not shipped: real clients, crashes, and the benchmark beside Kafka.</description>

  <properties>
    <kafka.jars.allowed>true</kafka.jars.allowed>
    <excluded.tags>system</excluded.tags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sololog</groupId>
      <artifactId>console-tools</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- Tests here are named *IT, and run once console-tools is packaged, so that bin/ has nothing to build. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>${test.jvm.args}</argLine>
          <excludedGroups>${excluded.tags}</excludedGroups>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds the tests tagged "system": those that need more than a JDK, or much time. .ci/run installs what they need. -->
    <profile>
      <id>system</id>
      <properties>
        <excluded.tags />
      </properties>
    </profile>
  </profiles>
</project>
