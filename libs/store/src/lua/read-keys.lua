-- Reads a page of each key, at one moment. A key that expires is worth no backup, and reads as missing.
-- call: keys [key], cursor ('0' for the first page), count.
-- Returns for each key {type, the next cursor or '0', {value...}}.
local SCANS = { hash = 'HSCAN', set = 'SSCAN', zset = 'ZSCAN' }

local function read(key)
  local kind = redis.call('PTTL', key) == -1 and redis.call('TYPE', key).ok or 'none'
  if SCANS[kind] then return { kind, unpack(redis.call(SCANS[kind], key, call.cursor, 'COUNT', call.count)) } end
  if kind == 'string' then return { kind, '0', { redis.call('GET', key) } } end
  if kind == 'list' then return { kind, '0', redis.call('LRANGE', key, 0, -1) } end
  if kind ~= 'stream' then return { kind, '0', {} } end
  local entries, values = redis.call('XRANGE', key, '(' .. call.cursor, '+', 'COUNT', call.count), {}
  for i, entry in ipairs(entries) do
    values[3 * i - 2], values[3 * i - 1], values[3 * i] = entry[1], entry[2][1], entry[2][2]
  end
  return { kind, #entries == call.count and entries[#entries][1] or '0', values }
end

local results = {}
for i, key in ipairs(call.keys) do results[i] = read(KEYS[key]) end
return results
