-- Creates a guest with a wallet of play chips.
-- call: player, players, guests, accounts, outbox, id, name, tokenHash, account, amount, journal, unixMs.
--include books

if redis.call('HSETNX', KEYS[call.player], 'name', ARGV[call.name]) == 0 then return end
redis.call('HSET', KEYS[call.player], 'tokenHash', call.tokenHash, 'createdAt', call.unixMs)
redis.call('ZADD', KEYS[call.players], 0, call.id)
redis.call('ZADD', KEYS[call.guests], call.unixMs, call.id)
move(KEYS[call.accounts], 'outside', call.account, call.amount)
redis.call('XADD', KEYS[call.outbox], '*', 'transfer', ARGV[call.journal])
