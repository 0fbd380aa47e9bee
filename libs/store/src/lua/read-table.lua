-- Reads what a copy of a table lacks.
-- call: log, snapshot, version (the copy's, or '').
-- Returns {process, snapshot, entry...}. The snapshot is '' if the entries follow on from the copy's version,
-- and nil if there is no such table; otherwise the entries are the whole log.

local log = KEYS[call.log]
local function reply(snapshot, from)
  local entries = from and redis.call('LRANGE', log, from, -1) or {}
  return { current_process(), snapshot, unpack(entries) }
end

if call.version ~= '' then
  local head = call.version .. '\n'
  for back = 1, redis.call('LLEN', log) do
    if string.sub(redis.call('LINDEX', log, -back), 1, #head) == head then
      return reply('', back > 1 and 1 - back)
    end
  end
end
return reply(redis.call('GET', KEYS[call.snapshot]), 0)
