# The default role map of `merge modes`. A role is a function in a domain, and is named "DOMAIN FUNCTION".
# The words that point to each are in words/modes/. A file given to --role-map is laid over this one.
functions:
  advise: adviser
  analyse: analyst
  build: developer
  debug: troubleshooter
  design: architect
  document: technical writer
  manage: project manager
  operate: operations engineer
  optimise: optimiser
  review: auditor
  teach: trainer
  test: tester

domains:
  ai: AI
  business: business
  data: data
  finance: finance
  games: game
  health: health
  infrastructure: cloud
  law: legal
  media: content
  mobile: mobile app
  science: research
  security: IT security
  software: software
  web: web

# Roo's own modes.
modes:
  architect: {function: design, domain: software}
  ask: {function: advise, domain: software}
  code: {function: build, domain: software}
  debug: {function: debug, domain: software}
  orchestrator: {function: manage, domain: software}
