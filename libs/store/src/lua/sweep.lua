-- Moves each shard's table clock on, and hands out the work that is due.
-- A gateway whose last sweep failed only probes: its scripts may be running while no move can be acknowledged.
-- call: keys, isProbe, maxGapMs, saveEveryMs, claimMs, limit, shards [{meta, deadlines, pending, outbox}].
-- Returns for each shard {now, fence, backlog, earliest deadline or nil, {due table...}, {pending transfer, its number, ...}}.
--include clock
--include fence

local function tick(meta)
  local stored = redis.call('HMGET', meta, 'real', 'clock')
  if call.isProbe then return tonumber(stored[2] or real) end
  local now, gap = table_time(stored[1], stored[2])
  if not gap or gap >= call.saveEveryMs then redis.call('HSET', meta, 'real', real, 'clock', now) end
  return now
end

local results = {}
for i, shard in ipairs(call.shards) do
  local meta, deadlines = KEYS[shard.meta], KEYS[shard.deadlines]
  local now = tick(meta)
  local earliest, due = tonumber(redis.call('ZRANGE', deadlines, 0, 0, 'WITHSCORES')[2]), {}
  if earliest and earliest <= now and not call.isProbe then
    due = redis.call('ZRANGEBYSCORE', deadlines, '-inf', now, 'LIMIT', 0, call.limit)
  end
  -- The caller has these to itself for a moment. If it dies, they come due again.
  for _, table_id in ipairs(due) do redis.call('ZADD', deadlines, now + call.claimMs, table_id) end
  results[i] = {
    now,
    raise_fence(meta, call.keys),
    redis.call('XLEN', KEYS[shard.outbox]),
    earliest or false,
    due,
    redis.call('ZRANGE', KEYS[shard.pending], 0, call.limit - 1, 'WITHSCORES'),
  }
end
return results
