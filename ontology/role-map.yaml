# The default role map of `merge modes`. A role is a function in a domain. The words that point to each are in
# words/modes/. A file given to --role-map is laid over this one.

# Each function, with the noun for one who does it.
functions:
  advise: adviser
  analyse: analyst
  build: developer
  debug: troubleshooter
  design: architect
  document: writer
  manage: manager
  operate: operations engineer
  optimise: optimiser
  review: reviewer
  teach: trainer
  test: tester

domains:
  ai: AI
  blockchain: blockchain
  business: business
  data: data
  embedded: embedded systems
  finance: finance
  games: game
  health: health
  infrastructure: cloud
  interfaces: user interface
  law: legal
  marketing: marketing
  media: content
  mobile: mobile app
  science: science
  security: IT security
  software: software
  web: web

# A function carries over between the domains of one family. The first is the family's general domain.
families:
  computing: [software, ai, blockchain, data, embedded, games, infrastructure, interfaces, mobile, security, web]
  commerce: [business, marketing, media]

# In a general domain, only these functions are near enough for one mode to take on another's.
crafts:
  making: [build, debug, design, optimise]
  checking: [review, test]
  explaining: [advise, document, teach]

# The roles that are a job. Unless a user or a model gave the role, only these are joined or become tags.
# `esco` is the preferred label of the occupation that is this job, if there is one.
# For joining, a family stands for its domains that are not listed.
jobs:
  advise:
    computing: {name: IT adviser, esco: ICT consultant}
    business: {name: business adviser, esco: business consultant}
    finance: {name: financial adviser}
    health: {name: health adviser}
    law: {name: legal adviser, esco: legal consultant}
    marketing: {name: marketing specialist, esco: marketing consultant}
  analyse:
    software: {name: software analyst, esco: software analyst}
    ai: {name: data scientist, esco: data scientist}
    business: {name: business analyst, esco: business analyst}
    data: {name: data analyst, esco: data analyst}
    finance: {name: financial analyst, esco: financial analyst}
    interfaces: {name: user experience researcher, esco: user experience analyst}
    law: {name: legal researcher}
    marketing: {name: market analyst, esco: market research analyst}
    science: {name: scientific researcher}
    security: {name: IT security analyst}
  build:
    computing: {name: software developer, esco: software developer}
    ai: {name: AI engineer, esco: ICT intelligent systems designer}
    blockchain: {name: blockchain developer, esco: blockchain developer}
    data: {name: data engineer}
    embedded: {name: embedded systems developer, esco: embedded systems software developer}
    games: {name: game developer, esco: digital games developer}
    infrastructure: {name: cloud engineer, esco: cloud engineer}
    interfaces: {name: user interface developer, esco: user interface developer}
    mobile: {name: mobile app developer, esco: mobile application developer}
    security: {name: IT security engineer, esco: ICT security engineer}
    web: {name: web developer, esco: web developer}
  debug:
    computing: {name: software troubleshooter}
  design:
    computing: {name: software architect, esco: software architect}
    ai: {name: AI architect, esco: ICT intelligent systems designer}
    blockchain: {name: blockchain architect, esco: blockchain architect}
    data: {name: data architect, esco: database designer}
    games: {name: game designer, esco: digital games designer}
    infrastructure: {name: cloud architect, esco: cloud engineer}
    interfaces: {name: user interface designer, esco: user interface designer}
    security: {name: IT security architect}
    web: {name: software architect, esco: software architect}
  document:
    computing: {name: technical writer, esco: technical communicator}
    marketing: {name: copywriter, esco: advertising copywriter}
    media: {name: writer, esco: writer}
  manage:
    computing: {name: software project manager, esco: ICT project manager}
    business: {name: business manager}
    finance: {name: finance manager}
    marketing: {name: marketing manager, esco: marketing manager}
  operate:
    computing: {name: DevOps engineer}
    ai: {name: MLOps engineer}
    infrastructure: {name: DevOps engineer}
    data: {name: database administrator, esco: database administrator}
    security: {name: IT security administrator, esco: ICT security administrator}
  optimise:
    computing: {name: software optimiser}
    data: {name: database optimiser}
  review:
    computing: {name: software reviewer}
    finance: {name: financial auditor, esco: financial auditor}
    law: {name: compliance reviewer}
    security: {name: IT security auditor, esco: IT auditor}
  teach:
    computing: {name: IT trainer, esco: ICT trainer}
  test:
    computing: {name: software tester, esco: software tester}
    security: {name: penetration tester, esco: ethical hacker}
    web: {name: software tester, esco: software tester}

# Roo's own modes.
modes:
  architect: {function: design, domain: software}
  ask: {function: advise, domain: software}
  code: {function: build, domain: software}
  debug: {function: debug, domain: software}
  orchestrator: {function: manage, domain: software}
