-- Stores which master keys one gateway can read, and forgets the gateways that have gone silent.
-- call: readers, gateway, text, silentMs.
-- Returns {now, {time, text}...}, with one pair for each live gateway.
local readers, time = KEYS[call.readers], redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('HSET', readers, call.gateway, string.format('%d ', now) .. ARGV[call.text])

local result, stored = { now }, redis.call('HGETALL', readers)
for i = 1, #stored, 2 do
  local at, text = string.match(stored[i + 1], '^(%d+) (.*)$')
  if math.abs(now - at) > call.silentMs then
    redis.call('HDEL', readers, stored[i])
  else
    result[#result + 1] = { tonumber(at), text }
  end
end
return result
