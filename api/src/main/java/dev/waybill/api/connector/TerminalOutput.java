package dev.waybill.api.connector;

/** Marks an output stream that a terminal shows. A load refuses to send it anything but text. */
public interface TerminalOutput {}
