# See docs/deploy.md. The passwords come from a file named .env beside this one.

x-gateway: &gateway
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  env_file: .env
  environment:
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
    DATABASE_URL: postgres://cutcard:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/cutcard
    CUTCARD_TRUSTED_PROXIES: 172.29.73.10
  volumes:
    # The master key and the first admin token, which all gateways must share.
    - keys:/data
  depends_on:
    redis: { condition: service_healthy }
    postgres: { condition: service_healthy }

services:
  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports:
      - '${PUBLISH:-8080}:8080'
    ulimits:
      nofile: 65536
    volumes:
      - ./deploy/nginx-main.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/nginx.conf:/etc/nginx/cutcard.conf:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8080/health/ready']
      interval: 5s
    depends_on:
      gateway-1: { condition: service_healthy }
      gateway-2: { condition: service_healthy }
    networks:
      front: { ipv4_address: 172.29.73.10 }

  # nginx looks names up only when it starts, so a gateway keeps its address when it is replaced.
  gateway-1:
    <<: *gateway
    networks:
      front: { ipv4_address: 172.29.73.11 }
      stores: {}

  gateway-2:
    <<: *gateway
    networks:
      front: { ipv4_address: 172.29.73.12 }
      stores: {}

  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    command:
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env}
      - --appendonly
      - 'yes'
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
    networks: [stores]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: cutcard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, cutcard]
      interval: 5s
    networks: [stores]

networks:
  front:
    ipam:
      config:
        - subnet: 172.29.73.0/24
  stores:
    internal: true

volumes:
  keys:
  redis:
  postgres:
