kind: v1_user
server: v1
config:
  name: ${name}
  password: ${secret}
more: {admin: true}
edit: {password: "${secret}-edited"}
requests: 3 2 2
listed: INFLUXQL SHOW USERS
inputs:
  - set: {admin: true}
    shows: '"${name}",true'
  - set: {password: "${secret}-2"}
    hidden: true
own:
  revoke: {admin: false}
  set: {admin: true}
  settings: {username: "${name}", password: "${secret}"}
client:
  login: ${self.name}:${self.password}
  asks: GET /query?q=SHOW+DATABASES
