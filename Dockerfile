# Laid out as Kafka's images are. docs/install.md says how to use it, and what of it is tested.
FROM maven:3.9-eclipse-temurin-25 AS build
COPY . /source
WORKDIR /source
RUN mvn -B -q -Dquick -Dmaven.test.skip=true -Pruntime -pl console-tools -am package \
    && mkdir /opt/sololog \
    && tar -xzf console-tools/target/sololog-*-linux-*.tar.gz -C /opt/sololog --strip-components=1

# The tarball brings its own Java, with the certificates that it trusts.
FROM debian:13-slim
COPY --from=build /opt/sololog /opt/sololog
# The paths of Apache's and Bitnami's images, and the names with no .sh of Confluent's.
RUN ln -s sololog /opt/kafka && mkdir /opt/bitnami && ln -s ../sololog /opt/bitnami/kafka \
    && for script in /opt/sololog/bin/*.sh; do ln -s "$script" "/usr/bin/$(basename "$script" .sh)"; done
# Group 0 may write the data too, for platforms that choose the user themselves.
RUN install -d -o 1000 -g 0 -m 0770 /var/lib/kafka/data /bitnami /bitnami/kafka /bitnami/kafka/data
ENV PATH=/opt/sololog/bin:/opt/sololog/runtime/bin:$PATH LOG_DIR=/tmp/sololog
# Switches on the defaults for a container, which any setting of the user's beats.
ENV SOLOLOG_IMAGE=true
USER 1000:0
VOLUME /var/lib/kafka/data
EXPOSE 9092
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["sololog", "health"]
CMD ["sololog", "server", "/opt/sololog/config/container.properties"]
