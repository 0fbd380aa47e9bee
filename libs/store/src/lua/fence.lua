-- A shard refuses decisions made with an older keyring than any that it has seen. Returns the newest.
local function raise_fence(meta, key_version)
  local fence = tonumber(redis.call('HGET', meta, 'fence') or 0)
  if key_version <= fence then return fence end
  redis.call('HSET', meta, 'fence', key_version)
  return key_version
end
