import { Res } from '@nestjs/common';
import type { Response } from 'express';
import { Metrics } from '../metrics/metrics.js';
import { AdminController } from './admin-controller.js';
import { AdminRoute } from './route.js';

@AdminController('metrics')
export class MetricsController {
  constructor(private readonly metrics: Metrics) {}

  @AdminRoute('GET', '', {
    action: 'metrics.read',
    role: 'read-only',
    summary: "This gateway's Prometheus metrics",
    returns: { type: 'string' },
    mediaType: 'text/plain',
  })
  async read(@Res({ passthrough: true }) response: Response): Promise<string> {
    const text = await this.metrics.text();
    response.type('text/plain; version=0.0.4');
    return text;
  }
}
