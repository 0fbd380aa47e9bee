-- Stores an admin token under a name that no other has had.
-- call: tokens, selector, name, onlyFirst, text.
-- Returns the stored token, 'taken', or nil if onlyFirst is set and there is another.
local tokens = KEYS[call.tokens]
local same = redis.call('HGET', tokens, call.selector)
if same then return same end
for _, text in ipairs(redis.call('HVALS', tokens)) do
  if call.onlyFirst then return nil end
  if cjson.decode(text).name == call.name then return 'taken' end
end
redis.call('HSET', tokens, call.selector, ARGV[call.text])
return ARGV[call.text]
