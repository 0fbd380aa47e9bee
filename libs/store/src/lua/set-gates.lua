-- Sets each gate that is still as the caller saw it, or all of them if it saw none.
-- call: gates [{key, seen (optional), value}].
for _, gate in ipairs(call.gates) do
  if not gate.seen or (redis.call('GET', KEYS[gate.key]) or '') == gate.seen then
    redis.call('SET', KEYS[gate.key], gate.value)
  end
end
