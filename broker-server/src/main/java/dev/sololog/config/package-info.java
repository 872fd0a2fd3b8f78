/**
 * Broker and topic settings. Each is declared once, in {@link dev.sololog.config.BrokerSettings} or
 * {@link dev.sololog.config.TopicSettings}; parsing, DescribeConfigs and the reference page follow from that.
 */
@NullMarked
package dev.sololog.config;

import org.jspecify.annotations.NullMarked;
