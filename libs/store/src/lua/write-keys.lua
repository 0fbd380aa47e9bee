-- Runs plain commands as one step.
-- call: commands [{name, key, first argument, last argument}].
for _, c in ipairs(call.commands) do redis.call(c[1], KEYS[c[2]], unpack(ARGV, c[3], c[4])) end
