package com.sun.management.internal;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sun.management.ManagementFactoryHelper;
import sun.management.spi.PlatformMBeanProvider;

/**
 * Stands in for the JDK's class of this name, which offers all of HotSpot's own beans. This one offers only that of the
 * threads, with which programs count the bytes that they allocate.
 */
public final class PlatformMBeanProviderImpl extends PlatformMBeanProvider {
    @Override
    public List<PlatformComponent<?>> getPlatformComponentList() {
        return List.of(new Threads());
    }

    private static final class Threads implements PlatformComponent<ThreadMXBean> {
        private ThreadMXBean bean;

        @Override
        public Set<Class<? extends ThreadMXBean>> mbeanInterfaces() {
            return Set.of(ThreadMXBean.class, com.sun.management.ThreadMXBean.class);
        }

        @Override
        public Set<String> mbeanInterfaceNames() {
            return Set.of(ThreadMXBean.class.getName(), com.sun.management.ThreadMXBean.class.getName());
        }

        @Override
        public String getObjectNamePattern() {
            return ManagementFactory.THREAD_MXBEAN_NAME;
        }

        @Override
        public synchronized Map<String, ThreadMXBean> nameToMBeanMap() {
            if (bean == null) {
                bean = new HotSpotThreadImpl(ManagementFactoryHelper.getVMManagement());
            }
            return Map.of(getObjectNamePattern(), bean);
        }
    }
}
