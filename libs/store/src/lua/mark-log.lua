-- Notes which log the outboxes move to, and how far it has grown. The first log named is the only one.
-- call: mark, origin, size.
-- Returns {origin, size} as they now stand.
local mark = KEYS[call.mark]
-- A full Redis lets a script finish once it has written, and a removal counts. Only the move to SQL makes room.
redis.call('HDEL', mark, 'nothing')
redis.call('HSETNX', mark, 'origin', call.origin)
local stored = redis.call('HMGET', mark, 'origin', 'size')
if stored[1] == call.origin and tonumber(stored[2] or -1) < tonumber(call.size) then
  redis.call('HSET', mark, 'size', call.size)
  stored[2] = call.size
end
return stored
