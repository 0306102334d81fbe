# One image for the tally command and both Flink jobs. Run `./mvnw package -DskipTests -DskipITs` first.
FROM flink:2.2.1-java17

ARG VERSION=0.1.0

USER root
ADD deploy/packaging/package/target/tally-${VERSION}.tar.gz /opt/
# The jobs stay out of Flink's lib and usrlib folders, so that each loads only its own jar.
RUN ln -s "tally-${VERSION}" /opt/tally \
 && install -d -o flink -g flink /var/lib/tally
ENV PATH=/opt/tally/bin:$PATH

# Flink's user, by number so that Kubernetes can tell that it is not root.
USER 9999:9999
