# Firestep on PostgreSQL, for a proxy on this computer. docs/hosting.md says what to put in .env.
name: firestep

services:
  app:
    build: .
    restart: unless-stopped
    init: true
    ports:
      - 127.0.0.1:8000:8000
    environment:
      DATABASE_URL: postgresql://firestep@database/firestep
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      FIRESTEP_SECRET_KEY: ${FIRESTEP_SECRET_KEY:?set it in .env}
      FIRESTEP_BASE_URL: ${FIRESTEP_BASE_URL:-http://localhost:8000}
      FIRESTEP_EMAIL_URL: ${FIRESTEP_EMAIL_URL:-}
      FIRESTEP_EMAIL_FROM: ${FIRESTEP_EMAIL_FROM:-}
      FIRESTEP_RATE_LIMITS: ${FIRESTEP_RATE_LIMITS:-}
      # The proxy's requests come from Docker's gateway. Remove this if you publish the port to a network.
      FIRESTEP_TRUSTED_PROXY: "*"
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: firestep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=firestep]
      interval: 5s
      retries: 12

volumes:
  database:
