-- call: keyring, statements, head (the start of the keyring that the caller has).
-- Returns 1 if that is still the stored one, nil if there is none, or else {keyring, {statement...}}.
local keyring = KEYS[call.keyring]
if call.head ~= '' and redis.call('GETRANGE', keyring, 0, #call.head - 1) == call.head then return 1 end
local stored = redis.call('GET', keyring)
return stored and { stored, redis.call('LRANGE', KEYS[call.statements], 0, -1) }
