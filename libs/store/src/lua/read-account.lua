-- call: player, accounts, seats, account.
-- Returns {name, balance, {table...}}; the name is nil if there is no such player.
return {
  redis.call('HGET', KEYS[call.player], 'name'),
  redis.call('HGET', KEYS[call.accounts], call.account) or '0',
  redis.call('HKEYS', KEYS[call.seats]),
}
