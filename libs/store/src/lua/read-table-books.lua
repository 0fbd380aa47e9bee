-- Reads a table and its account at one moment.
-- call: accounts, account, snapshot, log.
-- Returns {balance, snapshot, {entry...}}.
return {
  redis.call('HGET', KEYS[call.accounts], call.account) or '0',
  redis.call('GET', KEYS[call.snapshot]),
  redis.call('LRANGE', KEYS[call.log], 0, -1),
}
