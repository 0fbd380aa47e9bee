-- Reads the oldest entries of some outboxes. Those that have any share the limit equally.
-- call: outboxes [key], limit.
-- Returns for each outbox {length, {{id, {kind, text}}...}}.
local lengths, busy = {}, 0
for i, outbox in ipairs(call.outboxes) do
  lengths[i] = redis.call('XLEN', KEYS[outbox])
  if lengths[i] > 0 then busy = busy + 1 end
end

local results = {}
for i, outbox in ipairs(call.outboxes) do
  local entries = {}
  if lengths[i] > 0 then entries = redis.call('XRANGE', KEYS[outbox], '-', '+', 'COUNT', math.ceil(call.limit / busy)) end
  results[i] = { lengths[i], entries }
end
return results
