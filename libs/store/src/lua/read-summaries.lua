-- Reads the table summaries that have changed.
-- call: shards [{meta, summaries, changes, since}].
-- Returns for each shard {number of the last change, summary...}.
local results = {}
for i, shard in ipairs(call.shards) do
  local last = tonumber(redis.call('HGET', KEYS[shard.meta], 'summaries') or 0)
  local result = { last }
  if last ~= shard.since then
    -- A count that went backwards is another history: read it all.
    local from = last < shard.since and 0 or shard.since + 1
    for j, table_id in ipairs(redis.call('ZRANGEBYSCORE', KEYS[shard.changes], from, '+inf')) do
      result[j + 1] = redis.call('HGET', KEYS[shard.summaries], table_id)
    end
  end
  results[i] = result
end
return results
