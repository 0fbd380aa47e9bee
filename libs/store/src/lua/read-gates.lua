-- call: shards [{gate, outbox}].
-- Returns for each shard {process, gate, id of the last entry ever put in its outbox}.
local results = {}
for i, shard in ipairs(call.shards) do
  local outbox, last = KEYS[shard.outbox], '0-0'
  local facts = redis.call('EXISTS', outbox) == 1 and redis.call('XINFO', 'STREAM', outbox) or {}
  for j = 1, #facts, 2 do
    if facts[j] == 'last-generated-id' then last = facts[j + 1] end
  end
  results[i] = { current_process(), redis.call('GET', KEYS[shard.gate]) or '', last }
end
return results
