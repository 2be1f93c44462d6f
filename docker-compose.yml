# The same Neo4j as the one that graphsvc starts by itself. See docs/server.md.
services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - data:/data
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to at least 8 characters, without a slash}
      NEO4J_server_bolt_advertised__address: 127.0.0.1:7687
      NEO4J_server_memory_heap_max__size: 2048m
      NEO4J_server_memory_pagecache_size: 256m
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none';
        object-src 'none'; frame-ancestors 'none'; connect-src 'self' ws://127.0.0.1:*
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_internal_dbms_tx__log_fail__on__corrupted__log__files: "false"
      NEO4J_db_tx__log_rotation_size: 32m
      NEO4J_db_tx__log_rotation_retention__policy: 64M size
    healthcheck:
      test: wget --quiet --spider http://127.0.0.1:7474
      interval: 5s
      retries: 24

volumes:
  data:
