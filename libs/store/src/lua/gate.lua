-- Starts every script. A Redis that has become another process may hold old data, so it does nothing for a
-- gateway until its gate names that process. During a restore the gate names the one who restores.
--include process
if call.gate and redis.call('GET', KEYS[call.gate.key]) ~= (call.gate.pass or current_process()) then
  return redis.error_reply('GATED Redis has not been compared with the history database')
end
