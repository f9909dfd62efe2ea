FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY . .
RUN go build -o /cartproof ./cmd/cartproof

FROM debian:bookworm-slim
RUN useradd --system cartproof && install -d -o cartproof /data
COPY --from=build /cartproof /usr/local/bin/
USER cartproof
ENTRYPOINT ["cartproof"]
