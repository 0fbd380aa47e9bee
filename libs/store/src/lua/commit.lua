-- Appends commits to many tables, each only if the table's version is still the one decided on.
-- A commit with no entry just confirms the version.
-- call: see commits.ts.
-- Returns for each commit one of:
--   'ok', or {'ok', floor, number...} with the numbers of its cash-outs
--   'stale'              the table or the Redis process is not the one decided on
--   'keys'               the keyring is out of date
--   'late'               it was decided too long ago by the table clock
--   {'decided', outcome} its buy-in had been decided before, and nothing was written
--include books
--include clock
--include fence

local shards, logs = {}, {}
for i, c in ipairs(call.commits) do logs[i] = KEYS[c.log] end
-- Each log's name, followed by the number of gateways that listen to it.
local listening = redis.call('PUBSUB', call.count, unpack(logs))

local function shard_of(meta)
  if not shards[meta] then
    local stored = redis.call('HMGET', meta, 'fence', 'real', 'clock')
    shards[meta] = { fence = tonumber(stored[1] or 0), clock = (table_time(stored[2], stored[3])) }
  end
  return shards[meta]
end

local function version_of(log)
  local last = redis.call('LINDEX', log, -1)
  return last and string.match(last, '^[^\n]*') or ''
end

local function announce(c, log)
  local entry = ARGV[c.entry]
  redis.call(call.publish, log, call.doorbell and string.match(entry, '^[^\n]*') or (c.version .. '\n' .. entry))
end

local function commit(c, listeners)
  local log, meta = KEYS[c.log], KEYS[c.meta]
  if version_of(log) ~= c.version or (c.process and c.process ~= current_process()) then return 'stale' end
  local shard = shard_of(meta)
  if c.keys > shard.fence then shard.fence = raise_fence(meta, c.keys) end
  if shard.fence > c.keys then return 'keys' end
  if c.now and shard.clock - c.now > call.maxLagMs then return 'late' end

  if c.buyIn then
    local outcome = recall(c.buyIn)
    if outcome then return { 'decided', outcome } end
    receive(c.buyIn)
  end
  if not c.entry then return 'ok' end

  redis.call('RPUSH', log, ARGV[c.entry])
  if c.snapshot then
    redis.call('SET', KEYS[c.snapshot.key], ARGV[c.snapshot.text])
    redis.call('LTRIM', log, -call.keep, -1)
  end
  if c.deadline and c.deadline.at then
    redis.call('ZADD', KEYS[c.deadline.key], c.deadline.at, c.table)
  elseif c.deadline then
    redis.call('ZREM', KEYS[c.deadline.key], c.table)
  end
  if c.summary then
    redis.call('HSET', KEYS[c.summary.key], c.table, ARGV[c.summary.text])
    redis.call('ZADD', KEYS[c.summary.changes], redis.call('HINCRBY', meta, 'summaries', 1), c.table)
  end
  if c.records then
    for _, record in ipairs(c.records.texts) do
      redis.call('XADD', KEYS[c.records.outbox], '*', 'record', ARGV[record])
    end
  end
  -- The sender needs no echo of its own commit.
  if listeners > c.listeners then announce(c, log) end
  if not c.cashOuts then return 'ok' end

  local result = { 'ok', 0 }
  for i, cash_out in ipairs(c.cashOuts) do result[i + 2] = send(cash_out) end
  result[2] = floor_of(KEYS[c.cashOuts[1].pending])
  return result
end

local results = {}
for i, c in ipairs(call.commits) do results[i] = commit(c, listening[2 * i]) end
return results
