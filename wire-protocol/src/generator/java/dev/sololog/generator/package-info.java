/** Turns Kafka's JSON message specs into codecs. It runs during the build and is not shipped. */
package dev.sololog.generator;
