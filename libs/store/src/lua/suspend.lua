-- Suspends or reinstates a player.
-- call: player, evictions, id, suspended.
if call.suspended then
  redis.call('HSET', KEYS[call.player], 'suspended', 1)
  redis.call('SADD', KEYS[call.evictions], call.id)
else
  redis.call('HDEL', KEYS[call.player], 'suspended')
  redis.call('SREM', KEYS[call.evictions], call.id)
end
