-- Revokes an admin token, unless that would leave the house with no owner.
-- call: tokens, name, at.
-- Returns the stored token, 'last', or nil if there is none of that name.
local stored = redis.call('HGETALL', KEYS[call.tokens])
local selector, found, has_other_owner
for i = 1, #stored, 2 do
  local token = cjson.decode(stored[i + 1])
  if token.name == call.name then
    selector, found = stored[i], token
  elseif token.role == 'owner' and not token.revokedAt then
    has_other_owner = true
  end
end
if not found then return nil end
if found.role == 'owner' and not has_other_owner then return 'last' end
found.revokedAt = found.revokedAt or call.at
local text = cjson.encode(found)
redis.call('HSET', KEYS[call.tokens], selector, text)
return text
