-- Replaces the keyring if its version is still the one given, and publishes the new key statements.
-- It raises the first shard's fence too, so that every gateway's next sweep learns of the change.
-- call: keyring, meta, statements, outbox, version, text, notes [text].
-- Returns 1, or 0 if another gateway changed it first.
--include fence

local stored = redis.call('GET', KEYS[call.keyring])
if tonumber(stored and string.match(stored, '^%d+') or 0) ~= call.version then return 0 end

redis.call('SET', KEYS[call.keyring], ARGV[call.text])
raise_fence(KEYS[call.meta], call.version + 1)
for _, note in ipairs(call.notes) do
  redis.call('RPUSH', KEYS[call.statements], ARGV[note])
  redis.call('XADD', KEYS[call.outbox], '*', 'key', ARGV[note])
end
return 1
