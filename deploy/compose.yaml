# A whole hub on one machine, behind TLS. Copy example.env to .env first; see docs/deploying.md.
name: trainathon

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-environment: &environment
  DATABASE_URL: postgres://hub:${POSTGRES_PASSWORD:?Set it in .env}@database/hub
  REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@broker/0
  TRAINATHON_S3_BUCKET: trainathon
  TRAINATHON_S3_ENDPOINT: http://store:8333
  AWS_ACCESS_KEY_ID: hub
  AWS_SECRET_ACCESS_KEY: ${S3_PASSWORD:?Set it in .env}
  TRAINATHON_SECRET_KEY: ${TRAINATHON_SECRET_KEY:?Set it in .env}
  TRAINATHON_URL: ${TRAINATHON_URL:?Set it in .env}

x-hub: &hub
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment: *environment
  # Each container has a data folder of its own, which holds only its cache.
  volumes: [weights:/weights]
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  depends_on:
    database: {condition: service_healthy}
    broker: {condition: service_healthy}
    bucket: {condition: service_completed_successfully}

services:
  proxy:
    <<: *service
    image: caddy:2
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      TRAINATHON_URL: ${TRAINATHON_URL:?Set it in .env}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [front]

  web:
    <<: *hub
    command: [web, --host, 0.0.0.0]
    networks: [default, front]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 15s
      timeout: 10s
      start_period: 2m

  worker:
    <<: *hub
    command: [worker]

  beat:
    <<: *hub
    command: [beat]
    volumes: [weights:/weights, backups:/backups]

  gpu-worker:
    <<: *hub
    profiles: [gpu]
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        TORCH_INDEX: https://pypi.org/simple
    command: [worker, embedding, training, prediction]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  database:
    <<: *service
    image: postgis/postgis:17-3.5
    command: [postgres, -c, max_connections=300, -c, shared_buffers=512MB]
    shm_size: 512m
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: hub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      # By TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hub]
      interval: 5s
      start_period: 2m

  broker:
    <<: *service
    image: redis:8
    # Nothing is saved: messages only wake workers, and the jobs are in the database.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  store:
    <<: *service
    image: &seaweedfs chrislusf/seaweedfs:4.18
    command:
      - server
      - -dir=/data
      # Only its S3 door asks for a key, so the others listen on its own loopback.
      - -ip=127.0.0.1
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
      - -master.telemetry=false
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -volume.preStopSeconds=0
    stop_grace_period: 1m
    environment:
      AWS_ACCESS_KEY_ID: hub
      AWS_SECRET_ACCESS_KEY: ${S3_PASSWORD:?Set it in .env}
    volumes: [files:/data]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 2m

  # Makes the bucket, and has each write to it flushed to disk.
  bucket:
    image: *seaweedfs
    network_mode: service:store
    entrypoint: [sh, -ec]
    command:
      - |
        ask() { echo "$$1" | weed shell -master=127.0.0.1:9333; }
        ask s3.bucket.list | grep -qw trainathon || ask "s3.bucket.create -name trainathon"
        ask "fs.configure -locationPrefix=/buckets/trainathon/ -fsync -apply"
        ask s3.bucket.list | grep -w trainathon
    depends_on:
      store: {condition: service_healthy}

networks:
  front:

volumes:
  backups:
  certificates:
  database:
  files:
  weights:
