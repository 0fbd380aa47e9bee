-- Takes one step in the trail of admin actions.
-- call: open, outbox, and one of:
--   begin, unixMs               notes an action that is about to be taken
--   entry, end or room or none  files an entry: in place of a noted one, or only if the outbox is under room
--   interruptedBeforeMs         files the older noted actions as they are
-- Returns 1, or 0 if there was no room.
local open, outbox = KEYS[call.open], KEYS[call.outbox]
if call.room and redis.call('XLEN', outbox) >= call.room then return 0 end
if call.begin then redis.call('ZADD', open, call.unixMs, call.begin) end
if call['end'] then redis.call('ZREM', open, call['end']) end
if call.entry then redis.call('XADD', outbox, '*', 'admin', call.entry) end
if call.interruptedBeforeMs then
  for _, entry in ipairs(redis.call('ZRANGEBYSCORE', open, '-inf', call.interruptedBeforeMs)) do
    redis.call('ZREM', open, entry)
    redis.call('XADD', outbox, '*', 'admin', entry)
  end
end
return 1
