-- Creates an operator's player, with an empty wallet, unless there is one.
-- call: player, players, id, subject, name (optional), firstName, unixMs.
-- Returns {name, suspended}.
local player = KEYS[call.player]
local known = redis.call('HMGET', player, 'name', 'suspended')
local name = call.name and ARGV[call.name] or known[1] or call.firstName
if not known[1] then
  redis.call('HSET', player, 'subject', ARGV[call.subject], 'createdAt', call.unixMs)
  redis.call('ZADD', KEYS[call.players], 0, call.id)
end
if name ~= known[1] then redis.call('HSET', player, 'name', name) end
return { name, known[2] }
