package dev.tally.server.flink;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory;
import org.apache.flink.runtime.rest.FileUploadHandler;
import org.apache.flink.runtime.rest.handler.FileUploads;
import org.apache.flink.runtime.rest.handler.util.HandlerUtils;
import org.apache.flink.runtime.rest.messages.ErrorResponseBody;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.SimpleChannelInboundHandler;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.FullHttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;

/**
 * Keeps web pages away from Flink's REST port, which has no login and by default answers every
 * origin. It also refuses uploads: {@code web.submit.enable} leaves {@code POST /jobs} open, and
 * that runs any code. Flink finds this class as a service.
 */
public final class WebGuard implements InboundChannelHandlerFactory {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(([\\w-]+\\.)?localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Optional<ChannelHandler> createHandler(Configuration flink, Map<String, String> headers) {
    return Optional.of(new Gate());
  }

  private static final class Gate extends SimpleChannelInboundHandler<FullHttpRequest> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request)
        throws IOException {
      String host = request.headers().get("Host", "");
      String origin = request.headers().get("Origin", "http://" + host);
      // Flink has written the files to disk by now. Closing deletes them.
      try (FileUploads uploads = FileUploadHandler.getMultipartFileUploads(context)) {
        if (!LOOPBACK.matcher(host).matches()) {
          refuse(context, request, "The local Flink answers only to localhost.");
        } else if (!origin.equalsIgnoreCase("http://" + host)) {
          refuse(context, request, "A request from another web origin is refused.");
        } else if (!uploads.getUploadedFiles().isEmpty()) {
          refuse(context, request, "The local Flink runs only Tally's jobs, and takes no uploads.");
        } else {
          context.fireChannelRead(request.retain());
        }
      }
    }

    private static void refuse(ChannelHandlerContext context, FullHttpRequest request, String why) {
      var unused =
          HandlerUtils.sendErrorResponse(
              context, request, new ErrorResponseBody(why), HttpResponseStatus.FORBIDDEN, Map.of());
    }
  }
}
