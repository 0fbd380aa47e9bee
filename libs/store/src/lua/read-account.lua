-- call: player, accounts, seats, account.
-- Returns {{name, subject, suspended, createdAt}, balance, {table...}}; the name is nil if there is no such player.
return {
  redis.call('HMGET', KEYS[call.player], 'name', 'subject', 'suspended', 'createdAt'),
  redis.call('HGET', KEYS[call.accounts], call.account) or '0',
  redis.call('HKEYS', KEYS[call.seats]),
}
