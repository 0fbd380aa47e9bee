-- Reads each shard's side of the transfers between shards.
-- call: to [account], from [account], shards [{accounts, pending, decisions [key]}].
-- Returns for each shard {{to balance...}, {from balance...}, {{decision...}...}, {transfer, its number, ...}}.
local results = {}
for i, shard in ipairs(call.shards) do
  local decisions = {}
  for peer, key in ipairs(shard.decisions) do decisions[peer] = redis.call('ZRANGE', KEYS[key], 0, -1) end
  results[i] = {
    redis.call('HMGET', KEYS[shard.accounts], unpack(call.to)),
    redis.call('HMGET', KEYS[shard.accounts], unpack(call.from)),
    decisions,
    redis.call('ZRANGE', KEYS[shard.pending], 0, -1, 'WITHSCORES'),
  }
end
return results
