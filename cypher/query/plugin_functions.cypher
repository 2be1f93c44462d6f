// Which functions have plugins added to this server?
SHOW USER DEFINED FUNCTIONS YIELD name
