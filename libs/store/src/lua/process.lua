local process

-- Names this run of this Redis server. A restart, a failover or a restore gives another.
local function current_process()
  process = process or string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
  return process
end
