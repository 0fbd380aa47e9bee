-- Sets a field of a hash unless it has a value.
-- call: hash, field, value.
-- Returns the value that the field has now.
redis.call('HSETNX', KEYS[call.hash], ARGV[call.field], ARGV[call.value])
return redis.call('HGET', KEYS[call.hash], ARGV[call.field])
