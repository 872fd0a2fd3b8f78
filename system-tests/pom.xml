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
  <name>Sololog system tests</name>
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
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.sololog</groupId>
      <artifactId>broker-server</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <scope>test</scope>
      <exclusions>
        <!-- 200 MB of Node.js builds, which only the system profile needs. -->
        <exclusion>
          <groupId>com.microsoft.playwright</groupId>
          <artifactId>driver-bundle</artifactId>
        </exclusion>
      </exclusions>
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
          <properties>
            <configurationParameters>${test.junit.settings}</configurationParameters>
          </properties>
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
    <!-- Runs only the tests tagged "system": those that need more than a JDK, or much time. .ci/run installs what they need. -->
    <profile>
      <id>system</id>
      <dependencies>
        <dependency>
          <groupId>com.microsoft.playwright</groupId>
          <artifactId>driver-bundle</artifactId>
          <version>${playwright.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <properties>
        <excluded.tags />
        <groups>system</groups>
      </properties>
    </profile>
    <!-- For benchmark.sh. -->
    <profile>
      <id>benchmark</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputFile>${project.build.directory}/benchmark.classpath</outputFile>
                  <regenerateFile>true</regenerateFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Generates JMH's harness, apart from the usual classes, and runs it. Give -Dquick with it. -->
    <profile>
      <id>jmh</id>
      <properties>
        <jmh>Benchmark</jmh>
      </properties>
      <build>
        <directory>${project.basedir}/target/jmh</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths>
                <path>
                  <groupId>org.openjdk.jmh</groupId>
                  <artifactId>jmh-generator-annprocess</artifactId>
                  <version>${jmh.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <commandlineArgs>-classpath %classpath org.openjdk.jmh.Main -foe true ${jmh}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
