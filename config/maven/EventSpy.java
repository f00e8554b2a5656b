package org.apache.maven.eventspy;

/** The shape of Maven's interface, so that ReportModules compiles without Maven's jars. Maven never loads this copy. */
public interface EventSpy {
  interface Context {}

  void init(Context context) throws Exception;

  void onEvent(Object event) throws Exception;

  void close() throws Exception;
}
