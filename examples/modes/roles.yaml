modes:
  breaker: {function: test, domain: security, name: penetration tester}
  docs-writer: teach
