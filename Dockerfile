# Plays the seat named by COWORLD_PLAYER_WS_URL.
# Coworld needs: docker build --platform linux/amd64 -t deckpilot .

FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked && strip target/release/deckpilot

# Microsoft's wheel carries the shared library, and its notices.
FROM python:3.12-slim-bookworm AS onnxruntime
RUN pip install --no-cache-dir --no-deps --only-binary :all: --target /wheel onnxruntime==1.32.0 \
    && mkdir /out \
    && cp /wheel/onnxruntime/capi/libonnxruntime.so.1.* /out/libonnxruntime.so \
    && cp /wheel/onnxruntime/LICENSE /wheel/onnxruntime/ThirdPartyNotices.txt /out/

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=onnxruntime /out /opt/onnxruntime
COPY --from=build /src/target/release/deckpilot /usr/local/bin/deckpilot
COPY LICENSE /usr/share/doc/deckpilot/LICENSE
ENV ORT_DYLIB_PATH=/opt/onnxruntime/libonnxruntime.so
# Docker kills a container ten seconds after its SIGTERM, and a match can take far longer.
ENV DECKPILOT_STOP_TIMEOUT=8
# A server writes its address here for the health check. /dev/shm is writable under --read-only.
ENV DECKPILOT_ADDRESS_FILE=/dev/shm/deckpilot-address
HEALTHCHECK --timeout=10s --start-period=10s CMD ["/usr/local/bin/deckpilot", "health"]
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/deckpilot"]
CMD ["play", "coworld", "--threads", "1"]
