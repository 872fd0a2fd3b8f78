# Laid out as Kafka's images are. docs/install.md says how to use it, and what of it is tested.
FROM maven:3.9-eclipse-temurin-17 AS build
COPY . /source
WORKDIR /source
RUN mvn -B -q -Dquick -Dmaven.test.skip=true -pl console-tools -am package \
    && mkdir /opt/sololog \
    && tar -xzf console-tools/target/sololog-*.tar.gz -C /opt/sololog --strip-components=1

FROM eclipse-temurin:25-jre
COPY --from=build /opt/sololog /opt/sololog
# Group 0 may write the data too, for platforms that choose the user themselves.
RUN ln -s sololog /opt/kafka && install -d -o 1000 -g 0 -m 0770 /var/lib/kafka/data
# A class-data archive would not outlive the container, so none is made.
ENV PATH=/opt/sololog/bin:$PATH LOG_DIR=/tmp/sololog XDG_CACHE_HOME=none
ENV KAFKA_ADVERTISED_LISTENERS=PLAINTEXT://localhost:9092
USER 1000:0
VOLUME /var/lib/kafka/data
EXPOSE 9092
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["sololog", "health"]
CMD ["sololog", "server", "/opt/sololog/config/container.properties"]
