-- Notes which log the outboxes move to, and how far it has grown. The first log named is the only one.
-- call: mark, origin, entries.
-- Returns {origin, entries} as they now stand.
local mark = KEYS[call.mark]
-- A full Redis lets a script finish once it has written, and a removal counts. Only the move to SQL makes room.
redis.call('HDEL', mark, 'nothing')
redis.call('HSETNX', mark, 'origin', call.origin)
local stored = redis.call('HMGET', mark, 'origin', 'entries')
if stored[1] == call.origin and tonumber(stored[2] or -1) < tonumber(call.entries) then
  redis.call('HSET', mark, 'entries', call.entries)
  stored[2] = call.entries
end
return stored
